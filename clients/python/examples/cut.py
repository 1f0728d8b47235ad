import kerf

with kerf.Server("demo", paused=True) as server, server.connect() as room:
    world = room.subscribe()
    log = room.spawn(body={"position": [0, 9, 0], "shape": {"type": "cylinder", "radius": 0.3, "height": 2}})
    room.step()
    room.cut(target=log.id, point=[0, 9.5, 0], normal=[0.3, 1, 0], push=1)
    room.step(30)
    for piece in room.wait_event("cut", body=log.id)["pieces"]:
        print(world.body(piece).position, f"{world.body(piece).mesh.volume:.3f} m³")
