import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.net.URI;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.lang.model.type.DeclaredType;
import javax.tools.*;

/**
 * Asks javac which classes of java.base it accepts as value classes. It marks those that a file
 * lists along with their sources, or all of them. Then it unmarks the ones that errors point to,
 * and compiles again until there are no errors.
 * Prints "accepted CLASS" or "refused CLASS WHY" for each.
 */
public class Accepts {
    record Marked(String name, int keyword) {}

    static class Source extends SimpleJavaFileObject {
        final String text;
        final List<Marked> marked = new ArrayList<>();

        Source(String path, String text) {
            super(URI.create("memory:///" + path), Kind.SOURCE);
            this.text = text;
        }

        @Override
        public CharSequence getCharContent(boolean lenient) {
            var result = new StringBuilder(text);
            marked.reversed().forEach(it -> result.insert(it.keyword, " value "));
            return result;
        }
    }

    static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

    public static void main(String[] args) throws Exception {
        Set<String> wanted = args.length == 0 ? null : new HashSet<>(Files.readAllLines(Path.of(args[0])));
        List<Source> sources = read(wanted);
        // Flow analysis can crash on classes with many errors, but without it one shows at a time.
        String lastStage = wanted == null ? "ATTR" : "FLOW";
        for (Map<String, String> refused; !(refused = compile(sources, lastStage)).isEmpty(); ) {
            if (refused.size() < 10) lastStage = "FLOW";
            refused.forEach((name, why) -> System.out.println("refused " + name + " " + why));
            Set<String> names = refused.keySet();
            sources.forEach(source -> source.marked.removeIf(it -> names.contains(it.name)));
            sources.removeIf(source -> source.marked.isEmpty());
        }
        sources.forEach(source -> source.marked.forEach(it -> System.out.println("accepted " + it.name)));
    }

    static List<Source> read(Set<String> wanted) throws Exception {
        var sources = new HashMap<URI, Source>();
        try (var zip = FileSystems.newFileSystem(Path.of(System.getProperty("java.home"), "lib/src.zip"))) {
            Path base = zip.getPath("/java.base");
            for (Path file : Files.walk(base).filter(it -> it.toString().endsWith(".java")).toList()) {
                String path = base.relativize(file).toString();
                if (!path.contains("-") && (wanted == null || wanted.contains(path))) {
                    var source = new Source(path, Files.readString(file));
                    sources.put(source.toUri(), source);
                }
            }
        }
        var task = (JavacTask) JAVAC.getTask(null, null, null, null, null, sources.values());
        var positions = Trees.instance(task).getSourcePositions();
        for (CompilationUnitTree unit : task.parse()) {
            Source source = sources.get(unit.getSourceFile().toUri());
            new Object() {
                void visit(List<? extends Tree> members, String prefix) {
                    for (Tree member : members) {
                        if (!(member instanceof ClassTree type)) continue;
                        String name = prefix + type.getSimpleName();
                        boolean isClass = type.getKind() == Tree.Kind.CLASS || type.getKind() == Tree.Kind.RECORD;
                        if (isClass && (wanted == null ? !name.equals("java.lang.Object") : wanted.contains(name))) {
                            long end = positions.getEndPosition(type.getModifiers());
                            source.marked.add(new Marked(name, (int) Math.max(end, positions.getStartPosition(type))));
                        }
                        visit(type.getMembers(), name + "$");
                    }
                }
            }.visit(unit.getTypeDecls(), unit.getPackageName() + ".");
        }
        return new ArrayList<>(sources.values().stream().filter(it -> !it.marked.isEmpty()).toList());
    }

    /** The marked classes that cause errors, each with the first one. */
    static Map<String, String> compile(List<Source> sources, String lastStage) throws Exception {
        var errors = new DiagnosticCollector<JavaFileObject>();
        var files = new ForwardingJavaFileManager<>(JAVAC.getStandardFileManager(null, null, null)) {
            @Override
            public Location getLocationForModule(Location location, JavaFileObject file) throws java.io.IOException {
                return location == StandardLocation.PATCH_MODULE_PATH ? getLocationForModule(location, "java.base") : null;
            }

            @Override
            public boolean contains(Location location, FileObject file) {
                return true;
            }
        };
        var options = List.of("--enable-preview", "-source", "" + Runtime.version().feature(), "-proc:none",
                "--patch-module", "java.base=" + Files.createDirectories(Path.of("empty")), "-nowarn",
                "-Xmaxerrs", "1000000", "-XDshould-stop.ifError=" + lastStage);
        var task = (JavacTask) JAVAC.getTask(null, files, errors, options, null, sources);
        var units = new HashMap<URI, CompilationUnitTree>();
        task.parse().forEach(unit -> units.put(unit.getSourceFile().toUri(), unit));
        task.analyze();

        var marked = new HashSet<String>();
        sources.forEach(source -> source.marked.forEach(it -> marked.add(it.name)));
        var refused = new TreeMap<String, String>();
        var unexplained = new HashMap<URI, String>();
        for (var error : errors.getDiagnostics()) {
            if (error.getKind() != Diagnostic.Kind.ERROR) continue;
            URI file = error.getSource().toUri();
            String why = error.getCode() + " " + file.getPath() + ":" + error.getLineNumber();
            suspects(task, units.get(file), error).stream()
                    .map(type -> task.getElements().getBinaryName(type).toString())
                    .filter(marked::contains)
                    .findFirst()
                    .ifPresentOrElse(name -> refused.putIfAbsent(name, why), () -> unexplained.put(file, why));
        }
        if (refused.isEmpty()) {
            for (Source source : sources) {
                String why = unexplained.get(source.toUri());
                if (why != null) source.marked.forEach(it -> refused.put(it.name, why));
            }
        }
        return refused;
    }

    /** The classes that an error may be about, the likeliest first. */
    static List<TypeElement> suspects(JavacTask task, CompilationUnitTree unit, Diagnostic<?> error) {
        Trees trees = Trees.instance(task);
        var around = new ArrayDeque<TreePath>();
        new TreePathScanner<Void, Void>() {
            @Override
            public Void scan(Tree tree, Void none) {
                var positions = trees.getSourcePositions();
                if (tree == null || positions.getStartPosition(tree) > error.getPosition()
                        || positions.getEndPosition(tree) <= error.getPosition()) return null;
                around.push(new TreePath(getCurrentPath(), tree));
                return super.scan(tree, none);
            }
        }.scan(new TreePath(unit), null);

        var suspects = new ArrayList<Element>();
        String code = error.getCode();
        for (TreePath path : around) {
            Element element = trees.getElement(path);
            if (path.getLeaf() instanceof SynchronizedTree lock && code.endsWith("type.found.req")) {
                if (trees.getTypeMirror(new TreePath(path, lock.getExpression())) instanceof DeclaredType type) {
                    suspects.add(type.asElement());
                }
            } else if (path == around.peek() && element != null && code.contains("cant.assign")) {
                suspects.add(element.getEnclosingElement());
            } else if (path == around.peek() && code.contains("cant.inherit.from.final")) {
                boolean isGeneric = path.getLeaf() instanceof ParameterizedTypeTree;
                suspects.add(isGeneric ? task.getTypes().asElement(trees.getTypeMirror(path)) : element);
            } else if (path.getLeaf() instanceof ClassTree) {
                suspects.add(element);
            }
        }
        return suspects.stream().filter(TypeElement.class::isInstance).map(TypeElement.class::cast).toList();
    }
}
