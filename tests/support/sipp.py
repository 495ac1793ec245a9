"""SIPp as a caller."""

import subprocess

from tests.support.programs import free_port, program

_REQUEST = """
  <send {retransmit}><![CDATA[
    {method} sip:[service]@[remote_ip]:[remote_port] SIP/2.0
    Via: SIP/2.0/[transport] [local_ip]:[local_port];branch=[branch]
    From: <sip:{caller}@[local_ip]>;tag=[call_number]
    To: <sip:[service]@[remote_ip]:[remote_port]>{to_tag}
    Call-ID: [call_id]
    CSeq: {sequence} {method}
    Contact: <sip:{caller}@[local_ip]:[local_port];transport=[transport]>
    Max-Forwards: 70{headers}
    Content-Length: [len]
{body}
  ]]></send>
"""
_OFFER = """
    v=0
    o=- 1 1 IN IP4 [local_ip]
    s=-
    c=IN IP4 [media_ip]
    t=0 0
    m=audio [media_port] RTP/AVP 8
    a=rtpmap:8 PCMA/8000
"""
ANSWER_OK = """
  <send><![CDATA[
    SIP/2.0 200 OK
    [last_Via:]
    [last_From:]
    [last_To:]
    [last_Call-ID:]
    [last_CSeq:]
    Content-Length: 0

  ]]></send>
"""


def request(method, caller, sequence, header="", body=None):
    """`body` is a content type and a text."""
    is_invite = method == "INVITE"
    kind, text = body or (("application/sdp", _OFFER.strip()) if is_invite else (None, None))
    header = "\n    ".join(filter(None, [header, kind and f"Content-Type: {kind}"]))
    return _REQUEST.format(
        retransmit="" if method == "ACK" else 'retrans="500"',
        method=method,
        caller=caller,
        to_tag="" if is_invite else "[peer_tag_param]",
        sequence=sequence,
        headers=f"\n    {header}" if header else "",
        body=f"\n{text}\n" if text else "",
    )


def connect(caller):
    ringing = "".join(f'<recv response="{code}" optional="true"/>' for code in (100, 180))
    return (
        request("INVITE", caller, 1)
        + ringing
        + '<recv response="200"/>'
        + request("ACK", caller, 1)
    )


def hang_up(caller):
    return request("BYE", caller, 9) + '<recv response="200"/>'


def run_sipp(folder, target, steps, *options):
    scenario = folder / "scenario.xml"
    scenario.write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n<scenario>{steps}</scenario>')
    loopback = ["-i", "127.0.0.1", "-mi", "127.0.0.1", "-ci", "127.0.0.1"]
    ports = ["-p", str(free_port()), "-mp", str(free_port())]
    command = [program("sipp"), target, "-sf", scenario, "-m", "1", "-nostdin", "-timeout", "60"]
    result = subprocess.run(
        [*command, "-timeout_error", *loopback, *ports, *options],
        capture_output=True,
        text=True,
        cwd=folder,
    )
    assert result.returncode == 0, result.stderr + result.stdout[-2000:]
