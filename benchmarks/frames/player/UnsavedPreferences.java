package player;

import com.badlogic.gdx.Preferences;
import java.util.HashMap;
import java.util.Map;

/** Keeps values as text, as the desktop back ends do, and starts empty. */
final class UnsavedPreferences implements Preferences {
    private final Map<String, String> values = new HashMap<>();

    public Preferences putBoolean(String key, boolean value) { return putString(key, Boolean.toString(value)); }
    public Preferences putInteger(String key, int value) { return putString(key, Integer.toString(value)); }
    public Preferences putLong(String key, long value) { return putString(key, Long.toString(value)); }
    public Preferences putFloat(String key, float value) { return putString(key, Float.toString(value)); }

    public Preferences putString(String key, String value) {
        values.put(key, value);
        return this;
    }

    public Preferences put(Map<String, ?> more) {
        more.forEach((key, value) -> putString(key, String.valueOf(value)));
        return this;
    }

    public boolean getBoolean(String key) { return getBoolean(key, false); }
    public int getInteger(String key) { return getInteger(key, 0); }
    public long getLong(String key) { return getLong(key, 0); }
    public float getFloat(String key) { return getFloat(key, 0); }
    public String getString(String key) { return getString(key, ""); }
    public boolean getBoolean(String key, boolean unset) {
        return Boolean.parseBoolean(getString(key, Boolean.toString(unset)));
    }
    public int getInteger(String key, int unset) { return Integer.parseInt(getString(key, Integer.toString(unset))); }
    public long getLong(String key, long unset) { return Long.parseLong(getString(key, Long.toString(unset))); }
    public float getFloat(String key, float unset) { return Float.parseFloat(getString(key, Float.toString(unset))); }
    public String getString(String key, String unset) { return values.getOrDefault(key, unset); }
    public Map<String, ?> get() { return new HashMap<>(values); }
    public boolean contains(String key) { return values.containsKey(key); }
    public void clear() { values.clear(); }
    public void remove(String key) { values.remove(key); }
    public void flush() {}
}
