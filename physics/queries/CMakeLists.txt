target_sources(kerf_physics PRIVATE
    cast.c
    nearby.c
    query.c
    ray.c
    sensors.c)
