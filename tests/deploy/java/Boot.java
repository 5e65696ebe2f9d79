import java.io.File;
import org.jboss.modules.LocalModuleLoader;

/** Runs the module `geo` of a JBoss Modules repository. */
public class Boot {
    public static void main(String[] args) throws Exception {
        new LocalModuleLoader(new File[] {new File(args[0])}).loadModule("geo").run(new String[0]);
    }
}
