# The bakery's knowledge base and script, with 10,000 residents.

use: [bakery.kb]
scripts: [town.rhai]
start: monday 08:00
for: 1d

places:
  bakeries: {is: Bakery, count: 150, holds: 40 Bread}
  groceries: {is: Grocery, count: 150, holds: 40 Vegetables}
  banks: {is: Bank, count: 30}
  workshops: {is: Business, count: 200, till: 2000}
  parks: {is: Park, count: 40}

crowds:
  bakers: {count: 150, is: Baker, home: new House, workplace: any Bakery}
  grocers: {count: 150, is: Grocer, home: new House, workplace: any Grocery}
  workers: {count: 6000, is: Employee, home: new House, household: 1..4, workplace: any Business}
  others: {count: 3700, is: Person, home: new House, household: 1..4}
