def read(path):
    for line in path.read_text(encoding="utf-8").splitlines():
        picture, caption = line.split(" => ")
        yield {"image_id": picture, "language": "en", "caption": caption}
