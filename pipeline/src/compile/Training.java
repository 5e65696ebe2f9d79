package training;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Ordinary Java in many shapes. Compiling it loads the parts of javac that its AOT cache needs.
 *
 * @deprecated so that javac reads a doc comment too
 */
@Deprecated(since = "1")
@SuppressWarnings({"unchecked", "serial"})
public value class Training<T extends Comparable<? super T>> implements Comparable<Training<T>> {
    static final long SEED = 1L << 40 | 'x';
    static final String NAME = "seed " + SEED + 1.5;

    sealed interface Shape permits Dot, Box {}

    value record Dot(int x, double y) implements Shape {
        Dot {
            assert x >= 0 : "negative";
        }
    }

    record Box(Dot corner, List<? extends Shape> parts) implements Shape {}

    enum Unit {
        SMALL {
            @Override
            int size() {
                return 1;
            }
        },
        LARGE;

        int size() {
            return 2;
        }
    }

    private final T item;
    private final int[] counts;

    public Training(T item, int... counts) {
        this.item = java.util.Objects.requireNonNull(item);
        this.counts = counts.clone();
    }

    @Override
    public int compareTo(Training<T> other) {
        return Comparator.<Training<T>, T>comparing(it -> it.item).compare(this, other);
    }

    static String describe(Object shape, Thread.State state, String word) throws Exception {
        var words = new ArrayList<String>();
        try (var reader = new java.io.StringReader(word)) {
            for (int c; (c = reader.read()) != -1; ) words.add(String.valueOf((char) c));
        } catch (IllegalStateException | java.io.IOException e) {
            throw new Exception(e);
        } finally {
            synchronized (words) {
                words.sort(String::compareTo);
            }
        }
        Function<String, Integer> length = new Function<>() {
            public Integer apply(String text) {
                return text.length() + words.size();
            }
        };
        long total = 0;
        for (Map.Entry<String, Integer> entry : Map.of(word, 1).entrySet()) {
            total += entry.getValue() * length.apply(entry.getKey());
        }
        switch (state) {
            case NEW -> total++;
            default -> total >>>= 1;
        }
        switch (word) {
            case "a":
                break;
            default:
                total += words.stream().map(String::trim).filter(it -> !it.isEmpty()).count();
        }
        return switch (shape) {
            case Dot(int x, var y) when x > y -> "dot %d".formatted(x);
            case Box box -> box.corner() + """
                in a box""";
            default -> shape instanceof Long number ? NAME + number : NAME + total;
        };
    }
}
