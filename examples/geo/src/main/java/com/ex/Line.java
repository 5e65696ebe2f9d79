package com.ex;

/** Unmarked. It holds points, so {@code --flatten} puts it into the overlay. */
public final class Line {
    private final Point from;
    private final Point to;

    public Line(Point from, Point to) {
        this.from = from;
        this.to = to;
    }

    public int length() {
        return from.distanceTo(to);
    }

    @Override
    public String toString() {
        return from + " to " + to;
    }
}
