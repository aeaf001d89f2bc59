import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Prices a list of orders against a catalogue. */
final class Shop extends Case {
    private final Map<String, Item> catalogue = new HashMap<>();
    private final List<String> orders = new ArrayList<>();

    Shop() {
        for (int i = 0; i < 40; i++) catalogue.put("item" + i, new Item(5 + i, i % 3 == 0));
        for (int i = 0; i < 500; i++) orders.add("item" + i * i % 45);
    }

    void run() {
        long total = 0;
        for (String order : orders) {
            Item item = catalogue.get(order);
            if (item != null) total += item.price();
        }
        result = total;
    }

    static final class Item {
        private final int cents;
        private final boolean onSale;

        Item(int cents, boolean onSale) { this.cents = cents; this.onSale = onSale; }

        int price() { return onSale ? cents * 80 / 100 : cents; }
    }
}
