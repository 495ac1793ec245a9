"""Takes calls, direct or through a provider. It never places one."""

import asyncio
import ipaddress
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import certifi
from baresip import BaresipError, Call, Event, RegistrationError, Runtime, UserAgent

from dragoman.config import Address, ProviderSettings, SipSettings
from dragoman.errors import DragomanError
from dragoman.network import listen_tcp
from dragoman.telephony.sources import Sources
from dragoman.telephony.stack import Connection, create_agent, running_stack

log = logging.getLogger(__name__)

_REFUSED_CREDENTIALS = (401, 403, 404, 407)
_RETRY_S = 10


class SipServer:
    def __init__(self, converse: Callable[[Connection], Awaitable[None]]) -> None:
        self.accepting = True
        self.calls: set[asyncio.Task[None]] = set()
        self.sources: Sources | None = None
        self.registration: _Registration | None = None
        self._converse = converse

    @property
    def fault(self) -> str | None:
        is_lost = self.registration and not self.registration.is_registered
        return "the line is not registered with its provider" if is_lost else None

    def on_incoming(self, call: Call) -> None:
        task = asyncio.create_task(self._take(call))
        self.calls.add(task)
        task.add_done_callback(self.calls.discard)

    async def _take(self, call: Call) -> None:
        try:
            if not self.accepting:
                await call.reject()
                return
            if self.sources and not await self.sources.allows(call.call_id or ""):
                log.warning("Refused a call from an address that is not in sip.allowed")
                await call.reject()
                return
            await call.answer()
            await call.wait_established()
            await self._converse(Connection(call))
        except BaresipError:
            log.info("A call ended before it was set up")
        except Exception:
            log.exception("A call failed")
        finally:
            with suppress(BaresipError):
                await call.hangup()


def check_port(address: Address) -> None:
    """The SIP library only warns of a port that it can't have, and runs on deaf."""
    listen_tcp(address, "SIP", also_free_for_udp=True).close()


@asynccontextmanager
async def listening(settings: SipSettings, server: SipServer) -> AsyncIterator[None]:
    address, provider = settings.listen, settings.provider
    check_port(address)
    lines = [f"sip_listen {address}", "sip_transports udp,tcp"]
    if provider and provider.transport == "tls":
        check_port(address._replace(port=address.port + 1))
        authorities = provider.ca_file or Path(certifi.where())
        if not authorities.is_file():
            raise DragomanError(f"bad setting sip.provider.ca_file: there is no file {authorities}")
        lines[1:] = [
            "sip_transports udp,tcp,tls",
            "sip_verify_server yes",
            f'sip_cafile "{authorities}"',
        ]
    host = ipaddress.ip_address(address.host)
    async with AsyncExitStack() as running:
        if not (host.is_loopback or settings.open_to_all):
            server.sources = Sources(settings.allowed)
            running.enter_context(server.sources.reading_the_trace())
            if not (provider or settings.allowed):
                log.warning("No other machine may call: set sip.allowed, or sip.open_to_all")
        stack = running_stack(
            lines,
            net_interface=None if host.is_unspecified else address.host,
            max_concurrent_calls=settings.max_calls,
            rtp_timeout=settings.media_timeout_s,
            sip_trace=server.sources is not None,
        )
        runtime = await running.enter_async_context(stack)
        account = await _register(runtime, settings, provider, server) if provider else None
        if account and server.registration:
            running.callback(asyncio.create_task(server.registration.keep_up(account)).cancel)
        direct = await create_agent(
            runtime,
            settings.codecs,
            True,
            settings.srtp,
            user="dragoman",
            domain=str(address),
            password="",
            reg_interval=0,
        )
        direct.on_incoming(server.on_incoming)
        try:
            yield
        finally:
            for call in server.calls:
                call.cancel()
            await asyncio.gather(*server.calls, return_exceptions=True)
            if account:
                with suppress(BaresipError):
                    await account.unregister(timeout=2)


async def _register(
    runtime: Runtime, settings: SipSettings, provider: ProviderSettings, server: SipServer
) -> UserAgent:
    agent = await create_agent(
        runtime,
        settings.codecs,
        srtp=settings.srtp,
        user=provider.user,
        domain=provider.domain,
        password=provider.password.get_secret_value(),
        auth_user=provider.auth_user,
        registrar=provider.proxy,
        transport=provider.transport,
        reg_interval=provider.register_interval_s,
    )
    agent.on_incoming(server.on_incoming)
    server.registration = _Registration(provider.domain)
    agent.on(server.registration)
    try:
        await agent.register()
    except RegistrationError as error:
        if error.status in _REFUSED_CREDENTIALS:
            raise DragomanError(
                f"{provider.domain} refused the user or password: {error.status} {error.reason}"
            ) from error
        log.warning("Not registered with %s (%s); the line keeps trying", provider.domain, error)
        if ipaddress.ip_address(settings.listen.host).is_loopback:
            log.warning("To reach another machine, set sip.listen to this machine's address")
    return agent


class _Registration:
    """Reports changes, and not each refresh."""

    def __init__(self, domain: str) -> None:
        self._domain = domain
        self.is_registered = False

    async def keep_up(self, agent: UserAgent) -> None:
        """Left to itself, the library waits up to half an hour between tries."""
        while True:
            await asyncio.sleep(_RETRY_S)
            if not self.is_registered:
                with suppress(BaresipError):
                    await agent.register()

    def __call__(self, event: Any) -> None:
        if event.event is Event.REGISTER_OK and not self.is_registered:
            self.is_registered = True
            log.info("Registered with %s", self._domain)
        elif event.event is Event.REGISTER_FAIL and self.is_registered:
            self.is_registered = False
            log.warning("Lost the registration with %s: %s", self._domain, event.text)
