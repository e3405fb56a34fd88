# A Ray of its own on this machine, which ends with the sweep.
name: local
cpus: null # by default, all that this process may use
