"""The `kaldi` recogniser: Kaldi's decoders over a model that hears letters."""
