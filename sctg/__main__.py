from sctg.cli.main import command

command(prog_name="sctg")
