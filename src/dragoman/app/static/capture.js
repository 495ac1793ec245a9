// Hands the page its input as 16-bit samples, about 20 ms at a time.

registerProcessor("capture", class extends AudioWorkletProcessor {
  waiting = [];

  process([[samples]]) {
    for (const sample of samples ?? []) this.waiting.push(Math.max(-1, Math.min(1, sample)) * 32767);
    if (this.waiting.length >= sampleRate / 50) this.port.postMessage(Int16Array.from(this.waiting.splice(0)));
    return true;
  }
});
