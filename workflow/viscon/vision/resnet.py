"""ResNet-50 in torchvision's layout, without its head: 2,048 pooled values."""

from functools import partial
from pathlib import Path

import torch
from torchvision.models import ResNet, resnet50

from viscon.vision.checkpoints import load_backbone, read_checkpoint
from viscon.vision.encoder import Encoder
from viscon.vision.fusion import FusedConv, Layer, Residual, through


def load(weights: list[Path], device: torch.device, prefix: str = "", seed: int | None = None) -> Encoder:
    """The checkpoint's backbone under `prefix` or, given a `seed` instead, an untrained network."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed or 0)
        network = resnet50().eval()
    network.fc = torch.nn.Identity()
    if seed is None:
        (checkpoint,) = weights
        load_backbone(network, read_checkpoint(checkpoint), checkpoint, prefix, head="fc.")
    return Encoder(partial(through, _fused(network, device)))


def _fused(network: ResNet, device: torch.device) -> list[Layer]:
    conv = partial(FusedConv, device=device)
    blocks = [
        Residual(
            body=[conv(block.conv1, block.bn1), conv(block.conv2, block.bn2)],
            last=conv(block.conv3, block.bn3),
            shortcut=[conv(block.downsample[0], block.downsample[1], relu=False)] if block.downsample else [],
        )
        for block in (*network.layer1, *network.layer2, *network.layer3, *network.layer4)
    ]
    return [conv(network.conv1, network.bn1), network.maxpool, *blocks, lambda x: x.float().mean(dim=(2, 3))]
