// A row of buttons that a mouse, a finger or the arrow keys can rearrange.

export function makeMovable(row, onMoved) {
  // The others move around the word, as a word that left the page would lose the focus.
  function put(word, place) {
    const others = [...row.children].filter((other) => other !== word);
    word.before(...others.slice(0, place));
    word.after(...others.slice(place));
  }
  const placeOf = (word) => [...row.children].indexOf(word);

  row.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    event.stopPropagation(); // the book turns its pages with these keys
    put(event.target, Math.max(0, placeOf(event.target) + step));
    onMoved();
  });

  row.addEventListener("pointerdown", ({ target: word, pointerId }) => {
    if (word === row) return;
    word.setPointerCapture(pointerId);
    word.classList.add("held");
    word.onpointermove = ({ clientX: x, clientY: y }) => {
      const isEarlier = (other) => {
        const box = other.getBoundingClientRect();
        return y > box.bottom || (y > box.top && x > box.left + box.width / 2);
      };
      const place = [...row.children].filter((other) => other !== word && isEarlier(other)).length;
      if (place !== placeOf(word)) put(word, place);
    };
    word.onlostpointercapture = () => {
      word.onpointermove = null;
      word.classList.remove("held");
      onMoved();
    };
  });
}
