package previewgen;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.net.JarURLConnection;
import java.net.URL;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * Gives the JVM a companion JAR's classes in place of their regular twins, wherever those are
 * loaded from, and stops the JVM if it cannot. It avoids lambdas, which slow a start.
 */
public final class Agent implements ClassFileTransformer {
    /** The entry that marks a companion JAR. It holds the module's name. */
    private static final String MODULE = "META-INF/previewgen/module";
    private static final Set<String> installed = new HashSet<>();

    private final String path;
    private final String module;
    private final Map<String, byte[]> classes = new HashMap<>();
    private final Map<String, byte[]> resources = new HashMap<>();

    /** Runs once for each JAR, which the JVM has by then added to the class path. */
    public static void premain(String options, Instrumentation jvm) throws IOException {
        for (URL marker : Collections.list(ClassLoader.getSystemResources(MODULE))) {
            JarFile jar = ((JarURLConnection) marker.openConnection()).getJarFile();
            if (installed.add(jar.getName())) {
                Agent agent = new Agent(jar);
                jvm.addTransformer(agent);
                agent.checkClasses(jvm);
                agent.checkResources();
            }
        }
    }

    /** Reads everything now: the JVM ignores a transformer's exception, and takes the twin. */
    private Agent(JarFile jar) throws IOException {
        path = jar.getName();
        module = new String(read(jar.getInputStream(jar.getEntry(MODULE))), "UTF-8");
        for (JarEntry entry : Collections.list(jar.entries())) {
            String name = entry.getName();
            if (entry.isDirectory() || name.equals(JarFile.MANIFEST_NAME)
                    || name.startsWith("META-INF/previewgen/")
                    || name.startsWith("META-INF/versions/")) {
                continue;
            }
            byte[] content = read(jar.getInputStream(entry));
            if (name.endsWith(".class")) {
                classes.put(name.substring(0, name.lastIndexOf('.')), content);
            } else {
                resources.put(name, content);
            }
        }
    }

    @Override
    public byte[] transform(Module module, ClassLoader loader, String name, Class<?> redefined,
            ProtectionDomain domain, byte[] regular) {
        // A debugger or another agent that redefines a class starts from the preview class.
        return redefined == null ? classes.get(name) : null;
    }

    private void checkClasses(Instrumentation jvm) {
        for (Class<?> loaded : jvm.getAllLoadedClasses()) {
            if (classes.containsKey(loaded.getName().replace('.', '/'))) {
                stop(loaded.getName() + " was loaded before its preview class could replace it."
                        + " Put this agent before others, and train an AOT cache with it.");
            }
        }
    }

    /** An agent cannot replace resources, so the command line must have put them first. */
    private void checkResources() throws IOException {
        ResolvedModule named = resources.isEmpty() ? null : namedModule();
        for (Map.Entry<String, byte[]> resource : resources.entrySet()) {
            String name = resource.getKey();
            byte[] served;
            if (named == null) {
                served = read(ClassLoader.getSystemResourceAsStream(name));
            } else {
                try (ModuleReader reader = named.reference().open()) {
                    served = read(reader.open(name).orElse(null));
                }
            }
            if (!Arrays.equals(served, resource.getValue())) {
                stop("the application would not see the preview version of " + name + ". "
                        + (named == null ? "Put this JAR first on the class path."
                                : "Add --patch-module " + named.name() + "=" + path));
            }
        }
    }

    /** The module that the overlay belongs to, or null on the class path. */
    private ResolvedModule namedModule() {
        Set<String> packages = new HashSet<>();
        for (String name : classes.keySet()) {
            packages.add(name.substring(0, Math.max(0, name.lastIndexOf('/'))).replace('/', '.'));
        }
        for (ResolvedModule candidate : ModuleLayer.boot().configuration().modules()) {
            // An automatic module takes its name from its file, so its packages tell too.
            if (candidate.name().equals(module)
                    || !Collections.disjoint(candidate.reference().descriptor().packages(), packages)) {
                return candidate;
            }
        }
        return null;
    }

    private static byte[] read(InputStream stream) throws IOException {
        try (stream) {
            return stream == null ? null : stream.readAllBytes();
        }
    }

    /** The JVM aborts on an exception from premain. System.exit would first wait for a minute. */
    private void stop(String reason) {
        throw new IllegalStateException(path + ": " + reason);
    }
}
