"""A model in the files that OPUS-MT's hub repositories hold."""

import io
import json

import sentencepiece
import torch
from transformers import MarianConfig, MarianMTModel, MarianTokenizer


def write_opus_model(folder, pairs, *, width, layers, vocabulary_size=0, steps=0):
    """Random weights, or after some `steps` weights that know the (source, target) `pairs`."""
    folder.mkdir(parents=True)
    # One list of pieces for both languages, numbered unlike either SentencePiece model.
    pieces = ["</s>", "<unk>"]
    for name, texts in zip(("source.spm", "target.spm"), zip(*pairs, strict=True), strict=True):
        proto = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(texts),
            model_writer=proto,
            vocab_size=max(200, vocabulary_size // 2),
            hard_vocab_limit=False,
            character_coverage=1.0,
            minloglevel=2,
        )
        (folder / name).write_bytes(proto.getvalue())
        model = sentencepiece.SentencePieceProcessor(model_proto=proto.getvalue())
        pieces += [model.id_to_piece(index) for index in range(3, len(model))]
    pieces = list(dict.fromkeys(pieces))
    pieces += [f"▁filler{n}" for n in range(vocabulary_size - len(pieces))] + ["<pad>"]
    padding = len(pieces) - 1
    config = {
        "architectures": ["MarianMTModel"],
        "model_type": "marian",
        "activation_function": "swish",
        "d_model": width,
        **{f"{side}_layers": layers for side in ("encoder", "decoder")},
        **{f"{side}_attention_heads": 8 for side in ("encoder", "decoder")},
        **{f"{side}_ffn_dim": 4 * width for side in ("encoder", "decoder")},
        "max_position_embeddings": 512,
        "scale_embedding": True,
        "static_position_embeddings": True,
        "vocab_size": len(pieces),
        "bos_token_id": 0,
        "eos_token_id": 0,
        "pad_token_id": padding,
        "decoder_start_token_id": padding,
    }
    search = {
        "bad_words_ids": [[padding]],
        "forced_eos_token_id": 0,
        "max_length": 512,
        "num_beams": 4,
    }
    token_ids = {name: value for name, value in config.items() if name.endswith("token_id")}
    for name, content in (
        ("vocab.json", {piece: index for index, piece in enumerate(pieces)}),
        ("tokenizer_config.json", {"source_lang": "en", "target_lang": "cs"}),
        ("config.json", config | search),
        ("generation_config.json", token_ids | search),
    ):
        (folder / name).write_text(json.dumps(content))
    torch.manual_seed(0)
    model = MarianMTModel(MarianConfig(**config, dropout=0.0))
    if steps:
        _memorise(model, MarianTokenizer.from_pretrained(folder), pairs, steps)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")


def _memorise(model, tokenizer, pairs, steps):
    torch.set_num_threads(1)
    sources, targets = map(list, zip(*pairs, strict=True))
    batch = tokenizer(sources, text_target=targets, return_tensors="pt", padding=True)
    batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
    optimiser = torch.optim.Adam(model.parameters(), 3e-3)
    for _ in range(steps):
        optimiser.zero_grad()
        model(**batch).loss.backward()
        optimiser.step()
        # Marian's decoder starts from a zero vector, which the hub's models keep as "<pad>".
        model.get_input_embeddings().weight.data[tokenizer.pad_token_id] = 0
