package com.ex;

/** Shows what reaches an application, and then runs the example. */
public class Probe {
    public static void main(String[] args) throws Exception {
        if (args.length == 0) {
            Main.main(args);
        } else if (args[0].equals("wait")) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("stopping")));
            System.out.println("waiting");
            Thread.sleep(600_000);
        } else {
            System.out.println(String.join("|", args));
            System.in.transferTo(System.out);
            System.out.flush();
            System.err.println(System.getenv("dotted.name"));
            System.exit(7);
        }
    }
}
