"""The entry point, also as `python -m lifecycle`."""


def main() -> int:
    try:
        from lifecycle import cli  # in here, so that Ctrl-C is quiet while it loads

        return cli.main()
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    raise SystemExit(main())
