# The English phrases that pictures are scored against (docs/pictures.md). A text is a list with commas between its
# entries. A name in braces stands for each entry of that list in turn.

# A phrase's score is a picture's likeness to it, less its mean likeness to these. Changing them changes every score.
reference: >-
  a photo, a picture, a drawing, a scene, a view, something, an object, a thing, a place, an event, an activity, a moment,
  a detail, a shape, a colour, a surface, a background, a figure, life, the world, a day, an example, a situation, a snapshot

lists:
  person: >-
    a person, a man, a woman, a boy, a girl, a child, a baby, a toddler, a teenager, an old man, an old woman, a young man,
    a young woman
  someone: a person, a man, a woman, a child
  people: people, men, women, boys, girls, children, adults, friends, players
  role: >-
    a worker, a builder, a cook, a waiter, a farmer, a fisherman, a soldier, a police officer, a firefighter, a doctor,
    a teacher, a pupil, a musician, a singer, a dancer, a performer, a clown, an artist, a photographer, a tourist, a hiker,
    a climber, a cyclist, a motorcyclist, a driver, a rider, a cowboy, a runner, a swimmer, a surfer, a skier,
    a snowboarder, a skateboarder, an athlete, a football player, a tennis player, a baseball player, a basketball player,
    a hockey player, a referee, a street vendor, a customer, a passenger, a pedestrian, a spectator, a bride, a monk,
    a mother, a father, a thief, a king, a pirate, a robot, a stick figure, a cartoon character
  animal: >-
    a dog, a puppy, a cat, a horse, a cow, a bull, a sheep, a goat, a pig, a bird, a duck, a chicken, a seagull, an elephant,
    a giraffe, a zebra, a bear, a lion, a monkey, a deer, a rabbit, a mouse, a squirrel, a camel, a fish, a dolphin, a frog,
    a snake, a turtle, an insect, a butterfly, an animal
  thing: >-
    a ball, a toy, a stick, a frisbee, a kite, a balloon, a doll, a teddy bear, a book, a newspaper, a sign, a flag, a phone,
    a camera, a laptop, a bag, a backpack, a suitcase, a box, a basket, a bucket, a bottle, a cup, a glass, a plate, a bowl,
    a knife, a tool, a hammer, a broom, a rope, an umbrella, a guitar, a drum, a microphone, a bat, a racket, a surfboard,
    a skateboard, a cigarette, a flower, a gift, a drink, food, a weapon, a pen
  fixture: >-
    a fence, a wall, a gate, a door, a window, a roof, stairs, a ladder, a railing, a pole, a bridge, a bench, a chair,
    a table, a sofa, a bed, a desk, a shelf, a lamp, a mirror, a clock, a television, a computer, a sink, a toilet, an oven,
    a fridge, a vase, a statue, a fountain, a swing, a slide, a trampoline, a ramp, a hurdle, a net, a tent, a house, a building,
    a tower, a church, a traffic light, a street sign, a machine, a tree, a bush, a rock, a log, a puddle, a wave, a waterfall,
    a fire, smoke, a cloud, the sun, the moon, a shadow, a reflection, graffiti, a painting, a poster, a map
  vehicle: >-
    a bicycle, a motorcycle, a scooter, a car, a racing car, a truck, a bus, a train, a tractor, a boat, a canoe, a ship,
    an aeroplane, a cart, a pram, a wheelchair, a sledge
  food: >-
    a pizza, a cake, a sandwich, bread, meat, soup, a salad, fruit, vegetables, an apple, a banana, an ice cream, sweets, a meal
  clothing: >-
    a hat, a cap, a helmet, sunglasses, glasses, a mask, a scarf, a coat, a jacket, a shirt, a dress, a suit, a uniform,
    a costume, a swimsuit, shorts, jeans, boots, gloves, a collar, a life jacket, face paint, jewellery, bright clothes,
    dark clothes, traditional clothes
  counted: >-
    people, men, women, boys, girls, children, players, faces, dogs, cats, horses, cows, birds, animals, balls, cars,
    bicycles, boats, trees, chairs, bottles, plates, circles, shapes, objects
  single: >-
    person, man, woman, boy, girl, child, player, face, dog, cat, horse, bird, animal, ball, car, tree, shape, object
  number: two, three, four, five, several, many
  place: >-
    on grass, in a field, in a garden, in a park, in a forest, on a path, on a hill, in the mountains, on a cliff, in a desert,
    on a beach, in the sand, in the mud, in the snow, on ice, in the water, under water, in the sea, on a lake, by a river,
    in a swimming pool, in the air, in a street, on a road, in a city, in a village, on a farm, at a market, in a shop,
    in a restaurant, at a station, at an airport, on a building site, in a playground, on a sports field, in a stadium,
    on a racetrack, in a gym, on a stage, at a party, at a wedding, at a festival, in a parade, at a protest, in a room,
    in a kitchen, in a bathroom, in a bedroom, in a living room, in an office, in a classroom, in a workshop, in a museum,
    at a zoo, in a car, on a boat, on the floor, on a table, indoors, outdoors
  posture: >-
    standing, sitting, lying down, kneeling, crouching, leaning, bending over, walking, running, jumping, falling, climbing,
    hanging, swimming, diving, flying, sliding, swinging, crawling, dancing, sleeping, resting, waiting, standing still,
    posing, smiling, laughing, crying, shouting, singing, talking, waving, pointing, reaching out, looking up, looking down,
    looking away, looking at the camera, eating, drinking, smoking, reading, writing, painting, cooking, cleaning, working,
    shopping, playing, fishing, skiing, surfing, skating, cycling, driving, rowing, hiking, exercising, doing a trick,
    taking a photo, playing music, playing football, playing tennis, playing a game, splashing, digging
  together: >-
    standing together, sitting together, walking together, running together, playing together, working together,
    eating together, dancing together, posing together, talking to each other, looking at each other, chasing each other,
    fighting, wrestling, racing, hugging, kissing, holding hands, shaking hands, watching something, side by side,
    facing each other, back to back, far apart, close together, dressed alike, in a row, in a circle, in a queue
  doing: >-
    holding, carrying, lifting, throwing, catching, kicking, hitting, pushing, pulling, dropping, cutting, opening, making,
    repairing, washing, using, touching, showing, giving, watching, chasing, biting
  handling: holding, carrying, lifting, catching, kicking, hitting, pushing, pulling, washing, touching, watching, chasing
  done: >-
    carried, held, lifted, thrown, pulled, pushed, dragged, towed, chased, followed, hit, kicked, tackled, attacked, bitten,
    splashed, sprayed, washed, fed, stroked, hugged, kissed, helped, led, watched, photographed, interviewed, examined
  patient: a person, a child, an animal
  state: >-
    covered in mud, covered in snow, covered in paint, wrapped in a blanket, buried in sand, soaked with water, dressed up,
    tied up, surrounded by people, lit from behind, reflected in water, upside down, injured, asleep
  body: a face, eyes, a mouth, hair, a hand, hands, arms, legs, feet, a back, a head, a paw, a tail
  colour: red, orange, yellow, green, blue, purple, pink, brown, black, white, grey

topics:
  things:
    - "{person}, {role}, {animal}, {thing}, {fixture}, {vehicle}, {food}, {people}"
    - someone wearing {clothing}, someone dressed in {colour}, something {colour}
    - a black dog, a white dog, a brown dog, a small dog, a large dog, a wooden fence, a brick wall, furniture, toys, tools,
      plants, flowers, trees, rocks, buildings, traffic, rubbish, writing, numbers, a logo, a diagram, a pattern,
      a circle, a square, a triangle, a star, a line, dots, stripes
  places:
    - "{place}, a person {place}, people {place}"
    - night, daylight, a night sky, a blue sky, a cloudy sky, a sunny day, a sunset, dusk, darkness, rain, fog, a storm,
      winter, summer, autumn, a landscape, a skyline, the horizon, an empty field, an empty room, an empty street
  actions:
    - "{posture}, {someone} {posture}, people {posture}, people {together}"
    - "{doing} something, a person {doing} something, an animal {doing} something, a person {handling} someone"
    - holding {thing}, playing with {thing}, riding {vehicle}, eating {food}
    - throwing a ball, catching a ball, kicking a ball, hitting a ball, chasing a ball, riding a horse, walking a dog,
      feeding an animal, carrying a child, playing an instrument, climbing a rock, crossing a street, jumping over something,
      blowing bubbles, selling something, building something, handing something over, doing nothing
    - a dog running, a dog jumping, a dog swimming, a dog standing, a dog lying down, a dog catching something,
      a dog with something in its mouth, dogs {together}, an animal resting, an animal grazing, a bird flying
    - fast movement, a still scene, a sports match, a race, a performance, a ceremony, a celebration, an accident, a fight
  what is acted on:
    - "{patient} being {done}, {patient} {state}"
    - something broken, something decorated, something painted, something left behind, something on display, a parked vehicle,
      a table laid with food, a container filled with things, things piled up, things hung on a wall
  number:
    - "{number} {counted}, one {single}, one {single} alone, a group of {counted}, a pair of {counted}, a row of {counted}"
    - two people {together}, two {people} posing, three {people} posing, two {people} playing, two people {posture}
    - one person {posture}, a lone figure, a couple, a pair, a duo, a trio, twins, a family, a team, a band, a small group,
      a large group, a crowd, an audience, a herd, a flock, a pile, nobody, two of a kind, three of a kind, a single thing,
      a few things, too many to count
    - a man and a woman, a boy and a girl, an adult and a child, a mother and her child, a father and his child,
      a person and a dog, a person and a horse, two different animals, two similar animals, two similar people,
      one person in front of a crowd, one person among others
  arrangement:
    - things in a row, things in a circle, things in a grid, things in a stack, things scattered about, things side by side,
      things of the same size, things of different sizes, identical things, many different things, one thing on top of another,
      one thing behind another, one thing inside another, something large beside something small, a symmetrical scene,
      a tidy scene, a cluttered scene, a busy scene, a simple scene, an empty scene
    - a person next to {fixture}, a person in {vehicle}
  framing:
    - a close-up, a close-up of {body}, a close-up of {patient}, a close-up of an object, a portrait, a group portrait, a selfie,
      a wide view, a view from above, a view from below, a side view, a view through a window, a plain background,
      a busy background, a blurred background, people in the background, a silhouette, a blurry photo, a dark photo,
      a bright photo, a colourful photo, a black and white photo, an old photo, a posed photo, an action shot, a still life,
      a cartoon, a line drawing, a screenshot, a collage
    - "{patient} in the centre, {patient} at the edge, {patient} in the distance, {patient} in the foreground"
    - "{patient} seen from behind, {patient} seen from the side, {patient} seen from above, {patient} facing the camera"
  what is hidden or cropped:
    - only {body}, only the hands of a person, only the legs of a person, a whole person, a whole animal
    - "{patient} partly hidden, {patient} cut off by the frame, {patient} behind a fence, {patient} in shadow, {patient} hiding"
    - a hidden face, a covered face, closed eyes, a hand reaching into the picture, someone out of view, part of an object,
      something hard to recognise, a person without a shirt, bare feet, missing teeth, something missing
  # "A rather than B" is the likeness to A less that to B, in which whatever the two share cancels out.
  contrasts:
    - "{number} people rather than one person, {number} children rather than one child, {number} dogs rather than one dog"
    - "{number} animals rather than one animal, {number} balls rather than one ball, {number} objects rather than one object"
    - two men rather than one man, two women rather than one woman, two boys rather than one boy, two girls rather than one girl,
      two people rather than a crowd, three people rather than a crowd, two people rather than three people,
      a pair rather than a single thing, a small group rather than a large group, people rather than nobody
    - a person rather than an animal, a person rather than an object, an animal rather than an object, a man rather than a woman,
      a boy rather than a girl, a child rather than an adult, an old man rather than a young man, a person rather than a landscape
    - night rather than daylight, a night sky rather than a blue sky, a dark photo rather than a bright photo,
      indoors rather than outdoors, winter rather than summer, in a city rather than in a field, in the water rather than on grass,
      a sunny day rather than rain, a colourful photo rather than a black and white photo
    - running rather than standing, sitting rather than standing, jumping rather than walking, working rather than resting,
      playing rather than posing, smiling rather than crying, looking at the camera rather than looking away,
      fast movement rather than a still scene, an action shot rather than a posed photo,
      a person holding something rather than a person standing, a dog catching something rather than a dog running,
      a person being carried rather than a person walking, a person being hit rather than a person hitting someone,
      people fighting rather than people posing
    - a close-up rather than a wide view, a view from above rather than a view from below,
      a plain background rather than a busy background, a tidy scene rather than a cluttered scene,
      things in a row rather than things scattered about, identical things rather than many different things,
      people close together rather than people far apart, a person in the centre rather than a person at the edge,
      a person in the foreground rather than a person in the distance, a hidden face rather than a face,
      a person seen from behind rather than a person facing the camera, a person partly hidden rather than a whole person,
      only the hands of a person rather than a whole person
