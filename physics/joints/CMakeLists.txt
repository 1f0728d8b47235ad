target_sources(kerf_physics PRIVATE grab.c joint_commands.c joint_store.c joints.c pose.c)
