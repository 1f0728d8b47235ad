target_sources(kerf_physics PRIVATE
    ball.c
    cast.c
    nearby.c
    query.c
    ray.c
    sensors.c
    surface.c)
