package player;

import com.badlogic.gdx.Game;
import com.badlogic.gdx.Screen;
import com.badlogic.gdx.utils.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.Type;

/** The field or stack in which a game keeps its current screen. `base` is LibGDX's Screen, or the game's own State. */
record ScreenHolder(LiveObjects.Slot slot, Class<?> base) {
    private static final Pattern SCREEN_TYPE = Pattern.compile("State|Screen|Scene");
    private static final Pattern DRAWS = Pattern.compile("(?i)render|draw|paint");
    private static final Pattern CURRENT = Pattern.compile("(?i)cur|activ");
    /** In the order of preference: replacing a screen leaves none beneath it to be drawn as well. */
    private static final List<String> SETTERS = List.of("set", "change", "switch", "show", "enter", "push", "add");

    /** Empty while no screen is current. */
    static Optional<ScreenHolder> find(LiveObjects live, GameCode code) {
        return live.slots.stream()
                .map(slot -> new ScreenHolder(slot, heldType(slot)))
                .filter(holder -> holder.holdsScreens(code) && holder.current() != null)
                .min(Comparator.comparingInt(ScreenHolder::rank));
    }

    Object current() {
        Object value = slot.value();
        if (value instanceof Deque<?> stack && !(value instanceof List)) {
            return stack.peek();
        }
        if (!isStack()) {
            return value;
        }
        List<?> stack = LiveObjects.elementsOf(value);
        return stack.isEmpty() ? null : stack.get(stack.size() - 1);
    }

    /** Through the holder's own setter where it has one, since that is what calls `show` or `enter`. */
    @SuppressWarnings("unchecked")
    void makeCurrent(Object screen) throws ReflectiveOperationException {
        Optional<Method> setter = setters().findFirst();
        if (setter.isPresent()) {
            setter.get().setAccessible(true);
            setter.get().invoke(slot.owner(), screen);
        } else if (slot.value() instanceof Array<?> stack) {
            ((Array<Object>) stack).add(screen);
        } else if (slot.value() instanceof List<?> stack) {
            ((List<Object>) stack).add(screen);
        } else if (slot.value() instanceof Deque<?> stack) {
            ((Deque<Object>) stack).push(screen);
        } else {
            slot.field().set(slot.owner(), screen);
        }
    }

    Stream<Method> setters() {
        return SETTERS.stream().flatMap(verb -> Arrays.stream(slot.field().getDeclaringClass().getDeclaredMethods())
                .filter(method -> method.getName().startsWith(verb))
                .filter(method -> Arrays.equals(method.getParameterTypes(), new Class<?>[] {base}))
                .filter(method -> slot.owner() != null || Modifier.isStatic(method.getModifiers()))
                .sorted(Comparator.comparing(Method::getName)));
    }

    private boolean holdsScreens(GameCode code) {
        if (base == Screen.class) {
            return true;
        }
        return Play.isOwn(base) && !base.isEnum()
                && (Screen.class.isAssignableFrom(base) || SCREEN_TYPE.matcher(base.getSimpleName()).find())
                && code.concrete(Type.getInternalName(base)).stream()
                        .anyMatch(each -> !each.equals(Type.getInternalName(base)))
                && Stream.of(base.getMethods(), base.getDeclaredMethods()).flatMap(Arrays::stream)
                        .anyMatch(method -> DRAWS.matcher(method.getName()).find());
    }

    private int rank() {
        if (slot.field().getDeclaringClass() == Game.class) {
            return 0;
        }
        return CURRENT.matcher(slot.field().getName()).find() ? 1 : isStack() ? 2 : 3;
    }

    private boolean isStack() {
        return slot.field().getType() != base;
    }

    private static Class<?> heldType(LiveObjects.Slot slot) {
        boolean isStack =
                slot.value() instanceof List || slot.value() instanceof Deque || slot.value() instanceof Array;
        return isStack && slot.field().getGenericType() instanceof ParameterizedType generic
                && generic.getActualTypeArguments()[0] instanceof Class<?> element ? element : slot.field().getType();
    }
}
