"""The default orderer: a log-linear model of whole orders."""
