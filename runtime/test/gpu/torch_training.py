"""Correct PyTorch work: lone reductions if given "reductions", and otherwise training steps."""

import sys

import torch
from torch import nn


def train(model, inputs):
    optimizer = torch.optim.AdamW(model.cuda().parameters())
    labels = torch.randint(10, (len(inputs),), device="cuda")
    for half in (False, True, True):
        optimizer.zero_grad()
        with torch.autocast("cuda", torch.bfloat16, enabled=half):
            loss = nn.functional.cross_entropy(model(inputs), labels)
        loss.backward()
        optimizer.step()
    assert loss.isfinite()


if "reductions" in sys.argv:
    for size in (7, 1000, 1 << 20):
        ones = torch.ones(size, device="cuda")
        assert (ones.sum(), ones.max(), ones.mean().round(), ones.cumsum(0)[-1]) == (
            size,
            1,
            1,
            size,
        )
else:
    convolution = [nn.Conv2d(3, 16, 3), nn.BatchNorm2d(16), nn.ReLU(), nn.MaxPool2d(2)]
    attention = [nn.Embedding(100, 64), nn.TransformerEncoderLayer(64, 4, 128, batch_first=True)]
    images = torch.randn(8, 3, 32, 32, device="cuda")
    tokens = torch.randint(100, (8, 32), device="cuda")
    train(nn.Sequential(*convolution, nn.Flatten(), nn.Linear(3600, 10)), images)
    train(nn.Sequential(*attention, nn.Flatten(), nn.Linear(2048, 10)), tokens)
