# Weights that are downloaded directly. Their publishers give only the start of a checksum.
imagenet:
  url: https://download.pytorch.org/models/resnet50-0676ba61.pth
  sha256_prefix: 0676ba61
  licence: BSD-3-Clause (torchvision); ImageNet's own terms may apply to the weights
  citation: He, Zhang, Ren and Sun (2016), Deep Residual Learning for Image Recognition
moco:
  url: https://dl.fbaipublicfiles.com/moco/moco_checkpoints/moco_v2_800ep/moco_v2_800ep_pretrain.pth.tar
  md5_prefix: a04e12f8
  licence: CC BY-NC 4.0 by the README of facebookresearch/moco, MIT by its LICENSE file
  citation: Chen, Fan, Girshick and He (2020), Improved Baselines with Momentum Contrastive Learning
