# A Ray cluster that is already running.
name: remote
address: null # by default RAY_ADDRESS
