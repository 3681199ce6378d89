# Spares lubridate a search for the system time zone.
withr::local_timezone("UTC", .local_envir = teardown_env())
