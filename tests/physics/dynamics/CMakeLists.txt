kerf_test(continuous)
kerf_test(joints)
kerf_test(motion)
kerf_test(rest)
