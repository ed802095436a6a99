"""ResNet-50 (He et al. 2016) without its head, with torchvision's names for its tensors.

It is built here because torchvision takes as long to load as torch, and the GPU check must do without it.
"""

from functools import partial

import torch
from torch import nn

from viscon.vision.encoder import Encoder
from viscon.vision.fusion import FusedConv, Layer, Residual, through

_STAGES = ((64, 3, 1), (128, 4, 2), (256, 6, 2), (512, 3, 2))  # the width, the blocks, and the first one's stride


def _conv(inputs: int, outputs: int, size: int, stride: int = 1) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, size, stride, padding=size // 2, bias=False)


class _Block(nn.Module):
    def __init__(self, inputs: int, width: int, stride: int) -> None:
        super().__init__()
        outputs = 4 * width
        self.conv1, self.bn1 = _conv(inputs, width, 1), nn.BatchNorm2d(width)
        self.conv2, self.bn2 = _conv(width, width, 3, stride), nn.BatchNorm2d(width)
        self.conv3, self.bn3 = _conv(width, outputs, 1), nn.BatchNorm2d(outputs)
        projection = [_conv(inputs, outputs, 1, stride), nn.BatchNorm2d(outputs)] if inputs != outputs else []
        self.downsample = nn.ModuleList(projection)

    def fused(self, device: torch.device) -> Residual:
        conv = partial(FusedConv, device=device)
        return Residual(
            body=[conv(self.conv1, self.bn1), conv(self.conv2, self.bn2)],
            last=conv(self.conv3, self.bn3),
            shortcut=[conv(self.downsample[0], self.downsample[1], relu=False)] if self.downsample else [],
        )


class ResNet50(nn.Module):
    """Holds the weights, which a checkpoint or `untrained` must fill. Only its `encoder` computes."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1 = _conv(3, 64, 7, 2), nn.BatchNorm2d(64)
        self._blocks: list[_Block] = []
        inputs = 64
        for number, (width, count, stride) in enumerate(_STAGES, start=1):
            stage = [_Block(inputs, width, stride), *(_Block(4 * width, width, 1) for _ in range(count - 1))]
            self.add_module(f"layer{number}", nn.ModuleList(stage))
            self._blocks += stage
            inputs = 4 * width
        self.eval()

    def encoder(self, device: torch.device) -> Encoder:
        stem: list[Layer] = [FusedConv(self.conv1, self.bn1, device), nn.MaxPool2d(3, 2, padding=1)]
        blocks = [block.fused(device) for block in self._blocks]
        return Encoder(partial(through, [*stem, *blocks, lambda x: x.float().mean(dim=(2, 3))]))


def untrained(seed: int) -> ResNet50:
    """The weights that torchvision's `resnet50()` has after `torch.manual_seed(seed)`."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        network = ResNet50()
        nn.Linear(2048, 1000)  # torchvision draws a head before the final weights
        for module in network.modules():
            if isinstance(module, nn.Conv2d):
                nn.init.kaiming_normal_(module.weight, mode="fan_out", nonlinearity="relu")
    return network
