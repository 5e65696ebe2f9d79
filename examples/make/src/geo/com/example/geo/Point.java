package com.example.geo;

/** A place on a grid. Two points with the same coordinates are the same point. */
public /*value*/ record Point(int x, int y) {}
