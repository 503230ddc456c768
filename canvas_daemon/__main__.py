from canvas_daemon.cli import main

main(prog_name="canvas-daemon")
