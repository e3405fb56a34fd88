# Everything in this process.
name: inline
