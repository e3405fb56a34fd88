# Small work in this process, and Ray on this machine once that is faster.
name: auto
cpus: null # by default, all that this process may use
