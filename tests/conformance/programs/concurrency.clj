;; Clojure's concurrency and its run-time compiler. No result depends on the schedule.

(require '[clojure.core.reducers :as reducers] '[clojure.string :as string])

(defn show [label value] (println (str label ":") (pr-str value)))

(defn in-parallel [n f] (mapv deref (mapv #(future (f %)) (range n))))

(let [agents (vec (repeatedly 20 #(agent 0)))]
  (in-parallel 8 (fn [_] (dotimes [i 500] ((if (even? i) send send-off) (agents (mod i 20)) + i))))
  (apply await agents)
  (show "agents" (mapv deref agents)))

(let [done (promise)
      ring (reduce (fn [next _] (agent next)) nil (range 200))]
  (letfn [(relay [next hops] (if next (send next relay (inc hops)) (deliver done hops)) next)]
    (send ring relay 0))
  (show "relay" @done))

(let [failure (promise)]
  (send (agent 1 :error-handler #(deliver failure %2)) / 0)
  (show "failed agent" (ex-message @failure)))

(let [accounts (vec (repeatedly 10 #(ref 100)))]
  (in-parallel 8 (fn [t] (dotimes [i 200]
                           (dosync (alter (accounts (mod (+ t i) 10)) - t)
                                   (alter (accounts (mod (* t i) 10)) + t)))))
  (show "transactions" (mapv deref accounts)))

(let [counts (atom {})]
  (in-parallel 16 (fn [t] (dotimes [i 300] (swap! counts update (mod (* t i) 7) (fnil inc 0)))))
  (show "atom" (into (sorted-map) @counts)))

(def ^:dynamic *depth* 0)
(show "conveyed bindings" (binding [*depth* 7] (in-parallel 4 #(+ % *depth*))))

(let [started (promise)
      outcome (promise)
      waiter (future (try (deliver started true) @(promise) (catch InterruptedException _ (deliver outcome :interrupted))))]
  @started
  (show "cancelled future" [(future-cancel waiter) @outcome]))

(show "pmap" (reduce +' (pmap #(reduce *' (range 1 %)) (range 1 60))))
(show "fold" (reducers/fold + (reducers/map #(* % %) (vec (range 50000)))))
(show "parallel eval" (in-parallel 8 #((eval `(fn [x#] (* x# ~%))) 6)))

(defprotocol Shape (area [shape]))
(defrecord Square [side] Shape (area [_] (* side side)))
(extend-type Long Shape (area [n] n))
(show "protocols" (map area [(->Square 3/2) 4 (reify Shape (area [_] 0.5))]))

(defmulti describe class)
(defmethod describe Number [_] :number)
(defmethod describe CharSequence [text] (string/upper-case text))
(show "multimethods" (map describe [1 2.0M "three"]))
(show "proxy" (str (proxy [Object] [] (toString [] "proxied"))))
(show "overflow" (try ((fn deeper [n] (inc (deeper n))) 0) (catch StackOverflowError _ :caught)))

(shutdown-agents)
