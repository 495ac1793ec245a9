"""Typed settings: one TOML file, with `DRAGOMAN_*` variables over it."""

import ipaddress
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import platformdirs
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    IPvAnyNetwork,
    SecretStr,
    ValidationError,
)

from dragoman.errors import DragomanError

_PREFIX = "DRAGOMAN_"


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def _parse_address(value: object) -> object:
    if isinstance(value, Address):
        return value
    host, _, port = str(value).rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 65536):
        raise ValueError(f"{value!r} is not HOST:PORT")
    host = "127.0.0.1" if host.lower() == "localhost" else host.strip("[]")
    return Address(str(ipaddress.ip_address(host)), int(port))


def _split_commas(value: object) -> object:
    return [item.strip() for item in value.split(",")] if isinstance(value, str) else value


ListenAddress = Annotated[Address, BeforeValidator(_parse_address)]
UserPath = Annotated[Path, AfterValidator(Path.expanduser)]
Codec = Literal["opus", "g722", "pcma", "pcmu"]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class ProviderSettings(_Section):
    domain: str
    user: str
    password: SecretStr
    auth_user: str | None = None
    proxy: str | None = None
    transport: Literal["udp", "tcp", "tls"] = "udp"
    ca_file: UserPath | None = None
    register_interval_s: int = Field(default=300, ge=1)


class SipSettings(_Section):
    listen: ListenAddress = Address("127.0.0.1", 5060)
    codecs: Annotated[tuple[Codec, ...], BeforeValidator(_split_commas), Field(min_length=1)] = (
        "opus",
        "g722",
        "pcma",
        "pcmu",
    )
    allowed: Annotated[tuple[IPvAnyNetwork, ...], BeforeValidator(_split_commas)] = ()
    open_to_all: bool = False
    srtp: bool = False
    max_calls: int = Field(default=12, ge=1)
    media_timeout_s: int = Field(default=60, ge=1)
    shutdown_grace_s: float = Field(default=600, ge=0)
    provider: ProviderSettings | None = None


class WebSettings(_Section):
    listen: ListenAddress = Address("127.0.0.1", 8080)
    url: str | None = Field(default=None, pattern=r"^https?://[^/\s]+/?$")
    max_calls: int = Field(default=2, ge=0)

    @property
    def origin(self) -> str:
        return (self.url or f"http://{self.listen}").rstrip("/")


class StoreSettings(_Section):
    """For several nodes. Unset, all is in the data folder."""

    url: SecretStr | None = None
    folder: UserPath | None = None


class MonitoringSettings(_Section):
    metrics: ListenAddress | None = None
    log_format: Literal["text", "json"] = "text"


class RecordingSettings(_Section):
    mode: Literal["on", "opt-in", "off"] = "on"
    keep_days: int = Field(default=90, ge=1, le=36_500)
    keep_corpus_days: int = Field(default=730, ge=1, le=36_500)


class TurnSettings(_Section):
    vad: Literal["silero", "webrtc"] = "silero"
    end_silence_ms: int = Field(default=500, ge=200, le=5000)
    segmenter: str = "clauses"
    languages: Literal["both", "english"] = "both"


class CallSettings(_Section):
    helpline: str | None = Field(default=None, pattern=r"^\+?[\d ()-]{3,24}$")
    prompts: UserPath | None = None
    silence_s: float = Field(default=40, gt=0)
    longest_s: float = Field(default=3600, gt=0)
    per_number_a_day: int | None = Field(default=None, ge=1)
    blocked: Annotated[tuple[str, ...], BeforeValidator(_split_commas)] = ()


class KaldiSettings(_Section):
    model: str = "facebook/wav2vec2-base-960h"
    acoustic_scale: float = Field(default=0.7, ge=0.1, le=5)
    beam: float = Field(default=14, ge=1, le=30)
    lattice_beam: float = Field(default=3, gt=0, le=10)
    max_active: int = Field(default=1500, gt=20, le=100_000)
    n_best: int = Field(default=5, ge=1, le=100)


class AsrSettings(_Section):
    engine: Literal["whisper", "kaldi"] = "whisper"
    model: str = "openai/whisper-small"
    quick_model: str | None = None
    lm: UserPath | None = None
    lm_weight: float = Field(default=0.2, ge=0, le=5)
    czech_lm: UserPath | None = None
    czech_lm_weight: float = Field(default=0.35, ge=0, le=5)
    threads: int | None = Field(default=None, ge=1, le=256)
    kaldi: KaldiSettings = KaldiSettings()


class MtSettings(_Section):
    """A model is "builtin", a hub name or a folder. Unset, it is OPUS-MT where that can be had."""

    en_cs: str | None = None
    cs_en: str | None = None
    backend: Literal["ctranslate2", "transformers"] = "ctranslate2"


class TtsSettings(_Section):
    """A voice is "piper:NAME", "piper:FILE.onnx", "festival" or "gtts"."""

    cs: str | None = None
    en: str = "piper:en_US-ljspeech-medium"


class Settings(_Section):
    data: UserPath = Field(default_factory=lambda: platformdirs.user_data_path("dragoman"))
    cache: UserPath = Field(default_factory=lambda: platformdirs.user_cache_path("dragoman"))
    sip: SipSettings = SipSettings()
    web: WebSettings = WebSettings()
    recording: RecordingSettings = RecordingSettings()
    turns: TurnSettings = TurnSettings()
    calls: CallSettings = CallSettings()
    asr: AsrSettings = AsrSettings()
    mt: MtSettings = MtSettings()
    tts: TtsSettings = TtsSettings()
    store: StoreSettings = StoreSettings()
    monitoring: MonitoringSettings = MonitoringSettings()

    @property
    def shared(self) -> Path:
        """The folder of recordings, names and trained models, which all nodes see."""
        return self.store.folder or self.data


def load_settings(path: Path | None = None, options: Mapping[str, object] = {}) -> Settings:
    """`options` come from the command line, by dotted name, and count most. None means unset."""
    if path is None and (named := os.environ.get(f"{_PREFIX}CONFIG")):
        path = Path(named)
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path else {}
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise DragomanError(f"{path} is not valid TOML in UTF-8: {error}") from error
    variables = {
        name.removeprefix(_PREFIX).lower().replace("__", "."): value
        for name, value in os.environ.items()
        if name.startswith(_PREFIX) and name != f"{_PREFIX}CONFIG"
    }
    for name, value in [*variables.items(), *options.items()]:
        if value is not None:
            _set(values, name.split("."), value)
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        faults = "; ".join(
            f"{'.'.join(map(str, fault['loc']))}: "
            + ("no such setting" if fault["type"] == "extra_forbidden" else fault["msg"])
            for fault in error.errors()
        )
        raise DragomanError(f"bad setting {faults.replace('Value error, ', '')}") from None


def _set(table: dict[str, Any], keys: list[str], value: object) -> None:
    for key in keys[:-1]:
        if not isinstance(table.get(key), dict):
            table[key] = {}
        table = table[key]
    table[keys[-1]] = value
