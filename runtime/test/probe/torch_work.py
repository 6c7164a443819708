"""Correct PyTorch work, with a hash of each result: training, sorting, scans and products."""

import hashlib
import os

os.environ["CUBLAS_WORKSPACE_CONFIG"] = ":4096:8"

import torch  # noqa: E402
from torch import nn  # noqa: E402


def show(*tensors):
    for tensor in tensors:
        print(hashlib.sha1(tensor.detach().cpu().double().numpy().tobytes()).hexdigest())


def train(model, inputs):
    optimizer = torch.optim.AdamW(model.cuda().parameters())
    labels = torch.randint(10, (len(inputs),), device="cuda")
    for half in (False, True, True):
        optimizer.zero_grad()
        with torch.autocast("cuda", torch.bfloat16, enabled=half):
            loss = nn.functional.cross_entropy(model(inputs), labels)
        loss.backward()
        optimizer.step()
    show(loss, *model.parameters())


torch.manual_seed(0)
for size in (7, 1000, 70_001, 1 << 22):
    for dtype in (torch.int32, torch.int64, torch.float32, torch.float64):
        keys = torch.randint(4, (size,), device="cuda").to(dtype)
        show(*keys.sort(stable=True), keys.topk(5).values, keys.unique(), keys.nonzero())
        show(keys.cumsum(0), keys.sum(), keys[keys > 1], keys.flip(0), keys.median())
    rows = torch.randint(4, (33, min(size, 5000)), device="cuda").float()
    show(*rows.sort(stable=True), rows.cumsum(0), rows.cumsum(1), rows.cummax(1).values)
    show(rows.softmax(1), rows.sum(0), rows.t().contiguous(), torch.cat([rows, rows]))

for m, k, n in ((1, 4096, 1), (33, 65, 17), (512, 512, 1), (32, 1 << 16, 32), (1000, 1000, 1000)):
    for dtype in (torch.float16, torch.bfloat16, torch.float32, torch.float64):
        a = torch.randn(2, m, k, device="cuda", dtype=dtype)
        b = torch.randn(2, k, n, device="cuda", dtype=dtype)
        show(a[0] @ b[0], a @ b)

torch.use_deterministic_algorithms(True, warn_only=True)
convolution = [nn.Conv2d(3, 16, 3), nn.BatchNorm2d(16), nn.ReLU(), nn.MaxPool2d(2)]
attention = [nn.Embedding(100, 64), nn.TransformerEncoderLayer(64, 4, 128, batch_first=True)]
images = torch.randn(8, 3, 32, 32, device="cuda")
tokens = torch.randint(100, (8, 32), device="cuda")
train(nn.Sequential(*convolution, nn.Flatten(), nn.Linear(3600, 10)), images)
train(nn.Sequential(*attention, nn.Flatten(), nn.Linear(2048, 10)), tokens)
