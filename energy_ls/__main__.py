import sys

from energy_ls.cli.main import main

sys.exit(main())
