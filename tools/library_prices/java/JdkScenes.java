import com.badlogic.gdx.math.Rectangle;
import com.badlogic.gdx.utils.Array;
import com.badlogic.gdx.utils.Json;
import com.badlogic.gdx.utils.Pools;
import com.badlogic.gdx.utils.XmlReader;
import java.text.DecimalFormat;
import java.text.SimpleDateFormat;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.*;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Calls that go through a collection, streams, formats and dates. Their lambdas do next to nothing. */
final class JdkScenes extends Scenes {
    JdkScenes() {
        collections();
        arrays();
        streams();
        formats();
        json();
    }

    private void collections() {
        Object absent = new Object();
        Random random = new Random(1);
        overList("ArrayList.contains", list -> list.contains(absent));
        overList("ArrayList.indexOf", list -> list.indexOf(absent));
        overList("ArrayList.forEach", list -> list.forEach(each -> {}));
        overList("ArrayList.removeIf", list -> list.removeIf(each -> false));
        overList("ArrayList.removeAll", list -> list.removeAll(Collections.emptyList()));
        overList("ArrayList.toArray", list -> sink = list.toArray());
        overList("ArrayList.addAll ArrayList.<init>", list -> new ArrayList<>().addAll(list));
        overList("ArrayList.sort", list -> list.sort(Integer::compare));
        overList("Collections.sort", Collections::sort);
        overList("Collections.shuffle", list -> Collections.shuffle(list, random));
        overList("Collections.reverse", Collections::reverse);
        for (int size : new int[] {1, 8, 64}) {
            Map<Integer, Integer> map = new HashMap<>();
            for (int at = 0; at < size; at++) map.put(at, at);
            time("HashMap.forEach .element*" + size, () -> map.forEach((key, value) -> {}));
        }
        Map<String, Object> table = new Hashtable<>(Collections.singletonMap("key", absent));
        time("Hashtable.get", () -> table.get("key"));
        time("Hashtable.put", () -> table.put("key", absent));
        time("Object.hashCode", absent::hashCode);
        time("Object.toString", () -> sink = absent.toString());
        int[] values = new int[8];
        time("Object.clone", () -> sink = values.clone());
        time("Optional.map Optional.ofNullable Optional.orElse", () -> sink = Optional.ofNullable(absent).map(each -> each).orElse(null));
    }

    private void arrays() {
        time("Pools.get", () -> sink = Pools.get(Rectangle.class));
        time("Pools.obtain Pools.free", () -> Pools.free(Pools.obtain(Rectangle.class)));
        overArray("Array.contains", array -> array.contains(-1, true));
        overArray("Array.indexOf", array -> array.indexOf(-1, true));
        overArray("Array.removeValue", array -> array.removeValue(-1, true));
        overArray("Array.addAll Array.<init>", array -> new Array<Integer>().addAll(array));
        overArray("Array.sort", array -> array.sort(Integer::compare));
        overArray("Array.shuffle", Array::shuffle);
    }

    private void streams() {
        List<Integer> few = Arrays.asList(1, 2, 3);
        time("Collection.stream", () -> sink = few.stream());
        String each = " Collection.stream";
        overList("Stream.forEach" + each, list -> list.stream().forEach(element -> {}));
        overList("Stream.collect" + each, list -> sink = list.stream().collect(Collectors.toList()));
        overList("Stream.anyMatch" + each, list -> list.stream().anyMatch(element -> false));
        overList("Stream.allMatch" + each, list -> list.stream().allMatch(element -> true));
        overList("Stream.noneMatch" + each, list -> list.stream().noneMatch(element -> false));
        overList("Stream.reduce" + each, list -> list.stream().reduce((first, second) -> first));
        overList("Stream.min" + each, list -> list.stream().min(Integer::compare));
        overList("Stream.max" + each, list -> list.stream().max(Integer::compare));
        overList("Stream.toArray" + each, list -> sink = list.stream().toArray());
        time("Stream.findFirst" + each, () -> few.stream().findFirst());
        time("Stream.findAny" + each, () -> few.stream().findAny());
        String ended = each + " Stream.forEach Stream.forEach.element*#";
        overList("Stream.filter" + ended, list -> list.stream().filter(element -> true).forEach(element -> {}));
        overList("Stream.map" + ended, list -> list.stream().map(element -> element).forEach(element -> {}));
        overList("Stream.sorted" + ended, list -> list.stream().sorted().forEach(element -> {}));
        overList("Stream.distinct" + ended, list -> list.stream().distinct().forEach(element -> {}));
        overList("Stream.limit" + ended, list -> list.stream().limit(1000).forEach(element -> {}));
        String filtered = each + " Stream.filter Stream.filter.element*#";
        overList("Stream.count" + filtered, list -> list.stream().filter(element -> true).count());
        time("IntStream.range", () -> sink = IntStream.range(0, 8));
        overList("IntStream.forEach IntStream.range", list -> IntStream.range(0, list.size()).forEach(element -> {}));
        overList("IntStream.sum IntStream.range", list -> IntStream.range(0, list.size()).sum());
        String summed = each + " IntStream.sum IntStream.sum.element*#";
        overList("Stream.mapToInt" + summed, list -> list.stream().mapToInt(element -> element).sum());
    }

    private void formats() {
        DecimalFormat decimals = new DecimalFormat("0.00");
        SimpleDateFormat clock = new SimpleDateFormat("HH:mm:ss");
        DateTimeFormatter formatter = DateTimeFormatter.ofPattern("HH:mm:ss");
        LocalDateTime now = LocalDateTime.now();
        Date date = new Date();
        time("NumberFormat.format", () -> sink = decimals.format(12.345));
        time("DecimalFormat.<init>", () -> sink = new DecimalFormat("0.00"));
        time("DateFormat.format", () -> sink = clock.format(date));
        time("SimpleDateFormat.<init>", () -> sink = new SimpleDateFormat("HH:mm:ss"));
        time("Calendar.getInstance", () -> sink = Calendar.getInstance());
        time("LocalDateTime.now", () -> sink = LocalDateTime.now());
        time("LocalDateTime.format", () -> sink = now.format(formatter));
        time("Instant.now", () -> sink = java.time.Instant.now());
        time("Locale.getDefault", () -> sink = Locale.getDefault());
        time("UUID.randomUUID", () -> sink = UUID.randomUUID());
        time("String.matches", () -> "level12".matches("[a-z]+\\d+"));
        time("String.replaceAll", () -> sink = "two  words".replaceAll("\\s+", " "));
        time("Throwable.<init>", () -> sink = new Throwable("why"));
        time("Throwable.toString", new Throwable("why")::toString);
        time("String.intern", () -> sink = "level".intern());
        time("Class.getDeclaredFields", Rectangle.class::getDeclaredFields);
        time("Locale.toString", Locale.US::toString);
        time("Scanner.<init>", () -> sink = new Scanner("1 2"));
        time("Thread.<init>", () -> sink = new Thread());
        time("Thread.start Thread.<init>", () -> new Thread().start()).mostRuns = 2;
        time("ByteBuffer.allocateDirect", () -> sink = java.nio.ByteBuffer.allocateDirect(256)).mostRuns = 32;
        java.lang.reflect.Constructor<?> constructor = Object.class.getConstructors()[0];
        time("reflection.call", () -> {
            try {
                sink = constructor.newInstance();
            } catch (ReflectiveOperationException impossible) {
                throw new AssertionError(impossible);
            }
        });
    }

    private void json() {
        Json json = new Json();
        List<Rectangle[]> documents = new ArrayList<>();
        for (int size : new int[] {1, 10, 100}) {
            documents.add(IntStream.range(0, size).mapToObj(at -> new Rectangle(at, 2, 3, 4)).toArray(Rectangle[]::new));
        }
        for (Rectangle[] each : documents) time("Json.toJson .byte*" + json.toJson(each).length(), () -> json.toJson(each));
        for (Rectangle[] each : documents) {
            String text = json.toJson(each);
            time("Json.fromJson .byte*" + text.length(), () -> json.fromJson(Rectangle[].class, text));
        }
        for (Rectangle[] each : documents) {
            String text = "<map>" + String.join("", Collections.nCopies(each.length, "<box x='1' y='2'/>")) + "</map>";
            time("XmlReader.parse .byte*" + text.length(), () -> new XmlReader().parse(text));
        }
    }

    /** The first operation is priced by the element; `#` in the counts is the size. */
    private void overList(String counts, Consumer<List<Integer>> work) {
        for (int size : new int[] {2, 8, 32, 128}) {
            List<Integer> list = new ArrayList<>();
            for (int at = 0; at < size; at++) list.add(at);
            time((counts + " .element*#").replace("#", "" + size), () -> work.accept(list));
        }
    }

    private void overArray(String counts, Consumer<Array<Integer>> work) {
        for (int size : new int[] {2, 8, 32, 128}) {
            Array<Integer> array = new Array<>();
            for (int at = 0; at < size; at++) array.add(at);
            time(counts + " .element*" + size, () -> work.accept(array));
        }
    }
}
