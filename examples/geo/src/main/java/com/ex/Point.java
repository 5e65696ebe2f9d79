package com.ex;

/** A place on a map, small enough for the JVM to store it inside a field or an array. */
public final /*value*/ class Point {
    private final short x;
    private final short y;

    public Point(int x, int y) {
        this.x = (short) x;
        this.y = (short) y;
    }

    /** The distance along a grid of streets. */
    public int distanceTo(Point other) {
        return Math.abs(x - other.x) + Math.abs(y - other.y);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Point point && x == point.x && y == point.y;
    }

    @Override
    public int hashCode() {
        return 31 * x + y;
    }

    @Override
    public String toString() {
        return "(" + x + ", " + y + ")";
    }
}
