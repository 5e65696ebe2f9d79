module geo {}
