#pragma check total(samples, n) : (1 <= n && n <= 8) ==> (energy <= 1 mJ)
int total(int samples[], int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum += samples[i];
    return sum;
}

void relay(chanend from) {
    int sample;
    while (1) from :> sample;
}

int main() {
    chan link;
    par {
        relay(link);
        link <: 1;
    }
    return 0;
}
