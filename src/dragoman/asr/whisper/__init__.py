"""Whisper in int8 on ONNX Runtime, with a window cut to the utterance."""
