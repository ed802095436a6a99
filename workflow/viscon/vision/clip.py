"""The image tower of OpenAI's CLIP RN50: 1,024 values, not scaled to unit length."""

from functools import partial
from pathlib import Path

import torch
from open_clip.constants import OPENAI_DATASET_MEAN, OPENAI_DATASET_STD
from open_clip.modified_resnet import ModifiedResNet

from viscon.vision.checkpoints import Tensors, load_backbone, read_checkpoint
from viscon.vision.encoder import Encoder
from viscon.vision.fusion import FusedConv, Layer, Residual, through
from viscon.vision.torchscript import is_torchscript, read_torchscript


def load(weights: list[Path], device: torch.device) -> Encoder:
    (checkpoint,) = weights
    tower = ModifiedResNet(layers=[3, 4, 6, 3], output_dim=1024, heads=32).eval()
    load_backbone(tower, read_tensors(checkpoint), checkpoint, prefix="visual.")
    return Encoder(partial(through, _fused(tower, device)), OPENAI_DATASET_MEAN, OPENAI_DATASET_STD)


def read_tensors(checkpoint: Path) -> Tensors:
    return read_torchscript(checkpoint) if is_torchscript(checkpoint) else read_checkpoint(checkpoint)


def _fused(tower: ModifiedResNet, device: torch.device) -> list[Layer]:
    conv = partial(FusedConv, device=device)
    stem = [conv(tower.conv1, tower.bn1), conv(tower.conv2, tower.bn2), conv(tower.conv3, tower.bn3), tower.avgpool]
    blocks = []
    for block in (*tower.layer1, *tower.layer2, *tower.layer3, *tower.layer4):
        shortcut: list[Layer] = []
        if block.downsample:
            pool, projection, norm = block.downsample
            shortcut = [pool, conv(projection, norm, relu=False)]
        body = [conv(block.conv1, block.bn1), conv(block.conv2, block.bn2), block.avgpool]
        blocks.append(Residual(body, conv(block.conv3, block.bn3), shortcut))
    return [*stem, *blocks, tower.attnpool.to(device)]
