// The browser's phone. A microphone and an uploaded recording reach the line by the same way.

const LINE_RATE_HZ = 16000;
const LONGEST_RECORDING_S = 300;
const LARGEST_FILE_BYTES = 50e6;
const byId = (id) => document.getElementById(id);
const tell = (text) => { byId("state").textContent = text; };

class Call {
  playing = new Set();
  playedUntil = 0;
  captions = new Map();

  constructor(microphone) {
    this.microphone = microphone;
    this.audio = new AudioContext();
    this.ready = this.connect();
  }

  async connect() {
    const query = `rate=${this.audio.sampleRate}${this.microphone ? "&microphone=1" : ""}`;
    this.socket = new WebSocket(`${location.origin.replace("http", "ws")}/try/socket?${query}`);
    this.socket.binaryType = "arraybuffer";
    this.socket.onmessage = ({ data }) => (typeof data === "string" ? this.read(JSON.parse(data)) : this.play(data));
    this.socket.onclose = () => this.end();
    await new Promise((resolve) => { this.socket.onopen = resolve; });
    if (this.microphone) this.audio.createMediaStreamSource(this.microphone).connect(await this.input());
  }

  async input() {
    if (!this.capture) {
      await this.audio.audioWorklet.addModule("/static/capture.js");
      const mono = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" };
      this.capture = new AudioWorkletNode(this.audio, "capture", mono);
      this.capture.port.onmessage = ({ data }) => this.send(data);
    }
    return this.capture;
  }

  send(message) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(message);
  }

  read({ call, turn, stop, fault }) {
    if (call) {
      Object.assign(byId("logged"), { href: `/calls/${call}`, hidden: false });
      this.farewell = "The call has ended.";
      tell(this.microphone ? "On a call. Speak when you like." : "On a call.");
    }
    if (turn) this.caption(turn);
    if (fault) this.farewell = fault;
    if (stop) {
      this.playing.forEach((source) => source.stop());
      this.playedUntil = 0;
    }
  }

  play(pcm) {
    const samples = Float32Array.from(new Int16Array(pcm), (sample) => sample / 32768);
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: LINE_RATE_HZ });
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(this.audio, { buffer });
    const start = Math.max(this.playedUntil, this.audio.currentTime);
    source.connect(this.audio.destination);
    source.onended = () => this.playing.delete(source);
    source.start(start);
    this.playing.add(source);
    this.playedUntil = start + buffer.duration;
  }

  // A later turn of the same number replaces an earlier one: the speaker had only paused.
  caption(turn) {
    const item = this.captions.get(turn.number) ?? byId("caption").content.firstElementChild.cloneNode(true);
    const set = (selector, properties) => Object.assign(item.querySelector(selector), properties);
    const isEnglish = turn.language === "en";
    item.className = turn.language;
    set(".tag", { textContent: isEnglish ? "English" : "Czech", className: `tag ${turn.language}` });
    set(".row .note", { textContent: `answered after ${turn.delay_s.toFixed(1)} s` });
    set(".said", { textContent: turn.heard, lang: turn.language });
    set(".translated", { textContent: turn.translation, lang: isEnglish ? "cs" : "en" });
    set(".own", { textContent: turn.own_words && `The line: ${turn.own_words}` });
    this.captions.set(turn.number, item);
    byId("captions").append(item);
    byId("no-captions").hidden = true;
    item.scrollIntoView({ block: "nearest" });
  }

  end() {
    this.microphone?.getTracks().forEach((track) => track.stop());
    this.audio.close();
    if (current !== this) return;
    show(null);
    tell(this.farewell ?? "The line can't be reached. Reload the page, and sign in if it asks.");
  }
}

let current = null;

function show(call) {
  current = call;
  const hadFocus = [byId("call"), byId("hang-up")].includes(document.activeElement);
  byId("call").hidden = Boolean(call?.microphone);
  byId("hang-up").hidden = byId("keys").disabled = !call;
  if (hadFocus) byId(call ? "hang-up" : "call").focus();
}

async function onCall(microphone) {
  if (microphone || !current) {
    current?.socket.close();
    tell("Calling…");
    show(new Call(microphone));
  }
  const call = current;
  await call.ready;
  return call;
}

function handle(id, kind, handler) {
  byId(id).addEventListener(kind, (event) => handler(event).catch((error) => tell(error.message)));
}

function needSecurePage() {
  if (!isSecureContext) throw new Error("The browser allows audio input only over HTTPS or on localhost. Type instead.");
}

handle("call", "click", async () => {
  needSecurePage();
  const microphone = await navigator.mediaDevices.getUserMedia({ audio: { echoCancellation: true } }).catch(() => {
    throw new Error("There is no microphone, or the browser may not use it. Type instead.");
  });
  await onCall(microphone);
});

handle("hang-up", "click", async () => current?.socket.close());

handle("keys", "click", async ({ target }) => {
  const key = target.closest("button")?.value;
  if (key) current?.send(JSON.stringify({ key }));
});

handle("typing", "submit", async (event) => {
  event.preventDefault();
  const { text, language } = event.target.elements;
  const message = JSON.stringify({ text: text.value, language: language.value });
  text.value = "";
  (await onCall()).send(message);
});

handle("recording", "change", async ({ target }) => {
  const [file] = target.files;
  target.value = "";
  needSecurePage();
  if (file.size > LARGEST_FILE_BYTES) throw new Error(`${file.name} is over ${LARGEST_FILE_BYTES / 1e6} MB.`);
  const decoder = new OfflineAudioContext(1, 1, LINE_RATE_HZ);
  const buffer = await decoder.decodeAudioData(await file.arrayBuffer()).catch(() => {
    throw new Error(`${file.name} is not audio that this browser can read. Try WAV, FLAC or MP3.`);
  });
  if (buffer.duration > LONGEST_RECORDING_S) throw new Error(`${file.name} is over ${LONGEST_RECORDING_S / 60} minutes long.`);
  const call = await onCall();
  const source = new AudioBufferSourceNode(call.audio, { buffer });
  source.connect(await call.input());
  source.onended = () => source.disconnect();
  source.start();
  tell(`Playing ${file.name} to the line.`);
});
