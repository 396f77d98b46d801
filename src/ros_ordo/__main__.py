from ros_ordo.cli import main

main()
