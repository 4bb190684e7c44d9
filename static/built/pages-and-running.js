import{b as p,e as r,g as t}from"./twofold.js";function i(){r.listen(n=>t(".applying",n).forEach(o=>p.process(o)))}export{i as a};
