package com.ex;

/** Measures a street map. Given a number of streets, it also prints the heap that each takes. */
public final class Main {
    private static final int PASSES = 20;

    public static void main(String[] args) {
        boolean reportsHeap = args.length > 0;
        int count = reportsHeap ? Integer.parseInt(args[0]) : 100;
        long before = reportsHeap ? usedHeap() : 0;
        Line[] streets = new Line[count];
        for (int i = 0; i < count; i++) {
            streets[i] = new Line(new Point(i % 1000, i % 7), new Point(i % 13, i % 500));
        }
        long heap = reportsHeap ? usedHeap() - before : 0;

        long total = 0;
        for (int pass = 0; pass < PASSES; pass++) {
            for (Line street : streets) {
                total += street.length();
            }
        }
        System.out.println("length " + total / PASSES + ", last street " + streets[count - 1]);
        if (reportsHeap) {
            System.out.println("bytes per street: " + Math.round((double) heap / count));
        }

        // Only here does the program ask for identity, to show which mode it runs in.
        Object one = new Point(1, 2);
        Object other = new Point(1, 2);
        System.out.println("Point is " + (one == other ? "a value class" : "an identity class"));
    }

    private static long usedHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
