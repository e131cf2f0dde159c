"""Runs pytest with DATABASE_URL and REDIS_URL naming servers that last as long as it does."""

import os
import subprocess
import sys

from tests import servers


def main(arguments):
    redis = servers.Redis().start()
    try:
        with servers.postgresql() as database:
            return subprocess.call(
                [sys.executable, "-m", "pytest", "-m", "database", *arguments],
                env=os.environ | {"DATABASE_URL": database, "REDIS_URL": redis.url},
            )
    finally:
        redis.stop()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
