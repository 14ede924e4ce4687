// Web storage. A frame may have none, and it may be full: then values last until the page is closed.

class Store {
  #name;
  /** @type {Map<string, string | null>} */
  #unsavedValues = new Map();

  /** @param {"localStorage" | "sessionStorage"} name */
  constructor(name) {
    this.#name = name;
  }

  /** False once a write has failed. */
  get isPersistent() {
    return !this.#unsavedValues.size;
  }

  /** @param {string} key */
  get(key) {
    try {
      return this.#unsavedValues.has(key) ? this.#unsavedValues.get(key) : window[this.#name].getItem(key);
    } catch {
      return null;
    }
  }

  /** @param {string} key @param {string | null} value Null removes the key. */
  set(key, value) {
    try {
      if (value === null) window[this.#name].removeItem(key);
      else window[this.#name].setItem(key, value);
      this.#unsavedValues.delete(key);
    } catch {
      this.#unsavedValues.set(key, value);
    }
  }
}

export const tabStorage = new Store("sessionStorage");
export const browserStorage = new Store("localStorage");
