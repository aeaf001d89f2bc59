import java.io.File;
import java.lang.reflect.*;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.*;
import java.util.*;
import java.util.jar.JarFile;
import java.util.stream.*;

/**
 * Prints the public and protected signatures of the JDK's common packages and of the given jars, one type a
 * line, in the format that energy_ls/symbols/signatures.py reads. `make signatures` runs it.
 */
public class LibrarySignatures {
    private static final String WANTED = "(java\\.(lang|io|math|net|nio|nio\\.file|text|time|util|util\\.(concurrent"
            + "|concurrent\\.atomic|concurrent\\.locks|function|regex|stream))|com\\.badlogic\\..*|box2dLight"
            + "|android\\.(app|content|content\\.res|graphics|graphics\\.drawable|hardware|opengl|os|util|view|widget))"
            + "\\.[A-Z][\\w$]*|java\\.awt\\.(Color|Dimension|Point|Polygon|Rectangle|Shape|geom\\.[A-Z][\\w$]*)";
    private static final int SHOWN = Modifier.STATIC | Modifier.FINAL | Modifier.ABSTRACT;

    public static void main(String[] jars) throws Exception {
        TreeSet<String> files = new TreeSet<>();
        // Games for the desktop borrow AWT's geometry.
        for (String module : List.of("java.base", "java.desktop")) {
            Path base = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules", module);
            Files.walk(base).forEach(path -> files.add(base.relativize(path).toString()));
        }
        List<URL> classPath = new ArrayList<>();
        for (String jar : jars) {
            classPath.add(new File(jar).toURI().toURL());
            new JarFile(jar).stream().forEach(entry -> files.add(entry.getName()));
        }
        ClassLoader loader = new URLClassLoader(classPath.toArray(new URL[0]));
        for (String file : files) {
            String name = file.replaceAll("\\.class$", "").replace('/', '.');
            if (!file.endsWith(".class") || !name.matches(WANTED)) continue;
            try {
                Class<?> type = Class.forName(name, false, loader);
                boolean isNested = type.getEnclosingClass() != null;
                if (type.getCanonicalName() != null && (isVisible(type.getModifiers()) || !isNested)) print(type);
            } catch (LinkageError | TypeNotPresentException missingDependency) {
                System.err.println("left out " + name + ": " + missingDependency);
            }
        }
    }

    private static void print(Class<?> type) {
        List<Type> supertypes = new ArrayList<>(Arrays.asList(type.getGenericInterfaces()));
        if (type.getSuperclass() != null) supertypes.add(0, type.getGenericSuperclass());
        // Overloads are ordered by their types, whatever they throw.
        TreeSet<String> members = new TreeSet<>(Comparator.comparing(each -> each.replaceFirst(" ?throws\\|", "|")));
        for (Class<?> nested : type.getDeclaredClasses()) {
            if (isVisible(nested.getModifiers())) members.add("type|" + nested.getSimpleName());
        }
        for (Field field : type.getDeclaredFields()) {
            if (!isVisible(field.getModifiers())) continue;
            members.add(String.join("|", "field", field.getName(), modifiers(field.getModifiers()),
                    written(field.getGenericType())));
        }
        for (Constructor<?> constructor : type.getDeclaredConstructors()) add(members, constructor, "<init>", void.class);
        for (Method method : type.getDeclaredMethods()) add(members, method, method.getName(), method.getGenericReturnType());
        String kind = type.isInterface() ? "interface" : type.isEnum() ? "enum" : "class";
        System.out.println(String.join("\t", type.getCanonicalName(), kind, modifiers(type.getModifiers()),
                variables(type.getTypeParameters()), list(supertypes.toArray(new Type[0])), String.join("\t", members)));
    }

    private static void add(Set<String> members, Executable method, String name, Type returns) {
        if (!isVisible(method.getModifiers()) || method.isSynthetic()) return;
        String modifiers = modifiers(method.getModifiers()) + (method.isVarArgs() ? " variadic" : "")
                + (Stream.of(method.getExceptionTypes()).anyMatch(LibrarySignatures::isChecked) ? " throws" : "");
        members.add(String.join("|", "method", name, modifiers.trim(), written(returns),
                list(method.getGenericParameterTypes()), variables(method.getTypeParameters())));
    }

    private static boolean isChecked(Class<?> exception) {
        return !RuntimeException.class.isAssignableFrom(exception) && !Error.class.isAssignableFrom(exception);
    }

    private static String written(Type type) {
        if (type instanceof Class<?> plain) return plain.getCanonicalName();
        if (type instanceof GenericArrayType array) return written(array.getGenericComponentType()) + "[]";
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return written(generic.getRawType()) + (arguments.length == 0 ? "" : "<" + list(arguments) + ">");
        }
        if (type instanceof WildcardType wildcard) {
            return written((wildcard.getLowerBounds().length > 0 ? wildcard.getLowerBounds() : wildcard.getUpperBounds())[0]);
        }
        return "'" + type.getTypeName();
    }

    private static String list(Type[] types) {
        return Stream.of(types).map(LibrarySignatures::written).collect(Collectors.joining(","));
    }

    private static String variables(TypeVariable<?>[] variables) {
        return Stream.of(variables).map(TypeVariable::getName).collect(Collectors.joining(","));
    }

    private static String modifiers(int modifiers) {
        return Modifier.toString(modifiers & SHOWN);
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }
}
